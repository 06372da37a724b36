"""Studies and plots of fvmg runs. Only drawing needs more than the standard library."""
