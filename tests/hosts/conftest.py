from tests.scars.conftest import agent, later, programs, redis_server  # noqa: F401
