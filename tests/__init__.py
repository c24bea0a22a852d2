import gc

# Compiling makes many objects and little garbage. This reaches the tests' child processes too.
gc.set_threshold(100_000)
