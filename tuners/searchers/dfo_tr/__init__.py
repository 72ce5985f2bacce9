"""DFO-TR: derivative-free minimisation by quadratic models in a trust region."""
