from rolltune.tuners.searchers import make_searcher
from rolltune.tuners.searchers.base import Budget, Observation
from rolltune.tuners.space import Space


def search(name, domains, objective, trials=48, batch=8, seed=0, noisy=False, start=()):
    """The configurations that were tried, and their losses."""
    searcher = make_searcher(name, Space(domains), Budget(trials, batch, noisy), seed, start)
    history = []
    for _ in range(trials // batch):
        observations = [Observation(c, objective(c.params)) for c in searcher.ask(batch)]
        searcher.tell(observations)
        history += observations
    return [o.candidate.params for o in history], [o.loss for o in history]
