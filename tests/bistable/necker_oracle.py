"""The paper's network, written plainly in PyTorch, whose autograd gives the gradients."""

import numpy as np
import torch

CUBES = """
0001111110 0001111110 0001111110
0011000110 0011111110 0011000110
0101001010 0101111110 0101001010
1111110010 1111111110 1111110010
1111110010 1001111110 1001010010
1111111110 1001111110 1001111110
1111110100 1010010100 1010010100
1111111000 1100011000 1100011000
1111110000 1111110000 1111110000
0000000000 0000000000 0000000000
"""
PATTERNS = np.array([list(row) for row in CUBES.split()], float).reshape(10, 3, 10).swapaxes(0, 1)


def tunnelling(sums, thickness):
    energy = sums / 3
    below = (energy > 0) & (energy < 1)
    low = torch.where(below, energy, 0.5)
    high = torch.where(energy > 1, energy, 2.0)
    under = 1 / (1 + torch.sinh(thickness * (1 - low).sqrt()) ** 2 / (4 * low * (1 - low)))
    over = 1 / (1 + torch.sin(thickness * (high - 1).sqrt()) ** 2 / (4 * high * (high - 1)))
    return torch.where(below, under, torch.where(energy > 1, over, 0.0))


def train(random_bytes, patterns, hidden, epochs, rate, activation, frozen=()):
    """P(|0>) for each run and pattern. `random_bytes` has a row for each run."""
    inputs = torch.tensor(patterns).reshape(3, -1, 1)
    sizes = [inputs.shape[1], *hidden, 2]
    shapes = list(zip(sizes[1:], sizes[:-1], strict=True))
    drawn = 2 * torch.tensor(random_bytes, dtype=torch.float64) / 255 - 1
    parts = drawn.split([rows * columns for rows, columns in shapes], dim=1)
    weights = [part.reshape(-1, *shape).clone() for part, shape in zip(parts, shapes, strict=True)]
    trained = [w.requires_grad_() for layer, w in enumerate(weights, 1) if layer not in frozen]

    def log_probabilities(values):
        for matrix in weights[:-1]:
            values = activation(matrix @ values)
        return (weights[-1] @ values).squeeze(-1).log_softmax(-1)

    for sample in range(2 * epochs):
        loss = -log_probabilities(inputs[sample % 2])[:, sample % 2].sum()
        for matrix, gradient in zip(trained, torch.autograd.grad(loss, trained), strict=True):
            matrix.data -= rate * gradient
    return np.stack([log_probabilities(x)[:, 0].exp().detach().numpy() for x in inputs], axis=1)
