"""DFO-TR adapters for SciPy, Optuna and Ray Tune, for use without the rest of rolltune."""
