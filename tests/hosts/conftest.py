from tests.scars.conftest import agent, programs  # noqa: F401
