"""Benchmarks, and the browser driver that they share with the tests."""
