"""When a wiki plainly does not follow a convention, its findings are info, and no fix imposes it."""

ESTABLISHED = 10  # cases that make a habit


def is_habit(offending: int, total: int) -> bool:
    return offending >= ESTABLISHED and 2 * offending > total
