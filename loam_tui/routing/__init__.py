"""The admission rubric, the routing matrix and the skill router."""
