"""A differential tester: random pairs of kernels, and a judge of verdicts that does not use the prover."""
