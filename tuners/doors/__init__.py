"""DFO-TR for programs that use SciPy, Optuna or Ray Tune, and nothing else of rolltune."""
