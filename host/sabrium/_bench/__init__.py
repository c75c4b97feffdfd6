"""The benchmark, and running its cases on several cores."""
