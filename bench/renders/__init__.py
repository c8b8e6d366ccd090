"""Whole renders against Mitsuba 3 and Blender Cycles, by time to equal error. See docs/benchmarks.md."""
