"""CPUs and GPUs: detection, allocation, precision and compiled kernels."""
