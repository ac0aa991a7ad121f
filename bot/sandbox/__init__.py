"""The real bot on a simulated Discord: `turnkeeper play`, `turnkeeper demo` and the tests."""
