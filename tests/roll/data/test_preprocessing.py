import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from rolltune.roll.data.preprocessing import Preprocessor


def test_numbers_are_scaled_by_the_training_rows_as_scikit_learn_does():
    rng = np.random.default_rng(0)
    training, new = (pd.DataFrame(rng.normal(m, 3, (99, 2)), columns=["a", "b"]) for m in (5, 9))
    expected = StandardScaler().fit(training).transform(new)
    np.testing.assert_allclose(Preprocessor.fit(training).transform(new), expected, atol=1e-6)


def test_gaps_are_filled_and_flagged_and_levels_unseen_in_training_set_nothing():
    frame = pd.DataFrame({"n": [1, 3, np.nan, 7], "c": pd.Categorical(["b", "a", "a", "z"])})
    matrix = Preprocessor.fit(frame[:3]).transform(frame)
    assert matrix.tolist() == [[-1, 0, 0, 1], [1, 0, 1, 0], [0, 1, 1, 0], [5, 0, 0, 0]]
