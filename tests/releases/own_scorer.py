"""The user's own scorer in the fixtures. Its code is not saved with a model."""

import torch


def small_network(width):
    return torch.nn.Sequential(torch.nn.Linear(width, 4), torch.nn.Tanh(), torch.nn.Linear(4, 1))
