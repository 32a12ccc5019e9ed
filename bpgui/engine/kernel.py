"""Back-propagation. Stepping, running, previews and the command line all come through here.

One update is four passes over a batch of rows:

    forward         z_j = Σ a_i·w_ij + b_j        a_j = f(z_j)
    output deltas   δ_k = −∂E/∂z_k
    hidden deltas   δ_j = f′(z_j) · Σ δ_k·w_jk    last layer first
    update          g_ij = δ_j·a_i                w_ij += the rule's step along g

Nodes i feed nodes j, which feed nodes k. A bias is the weight from a node that is always 1, so it
needs no code of its own. δ and g point downhill, so steps are added.

Read `for j in groups(n)` as "for each node j". It takes several nodes at a time, which lets the
processor work on them together. Every intermediate value stays in its layer for the views to show.
"""

import math

import numpy as np

from bpgui.engine import choices as c
from bpgui.engine.exponential import exp, tanh
from bpgui.engine.grids import groups, transposed
from bpgui.engine.lanes import Lanes, compiled, total, where
from bpgui.engine.layout import Layer, Rule, layer_at
from bpgui.engine.products import multiply


@compiled
def learn(layers: np.ndarray, rows: int, loss: int, rule: Rule, count: int, keep: bool) -> None:
    """Makes the rule's `count`th update, from the batch that waits in the first layer."""
    last = len(layers) - 1
    forward(layers, rows)
    output_deltas(layer_at(layers, last), rows, loss)
    for n in range(last, 0, -1):
        hidden_deltas(layer_at(layers, n - 1), layer_at(layers, n), rows)
    # Only now may weights move: every δ above needs them as they were in the forward pass.
    for n in range(len(layers)):
        update(layer_at(layers, n), rows, rule, count, keep)


# ── Forward ───────────────────────────────────────────────────────────────────────────────────────


@compiled
def forward(layers: np.ndarray, rows: int) -> None:
    for n in range(len(layers)):
        layer = layer_at(layers, n)
        for row in range(rows):
            layer.incoming[row, layer.sources] = 1.0
        multiply(layer.z, layer.incoming, layer.w, rows, layer.sources + 1, layer.nodes)
        for row in range(rows):
            if layer.activation == c.SOFTMAX:
                softmax(layer, row)
            else:
                for j in groups(layer.nodes):
                    a, slope = activate(layer.activation, layer.z[row, j])
                    layer.a[row, j] = a
                    layer.slope[row, j] = slope


@compiled
def activate(activation: int, z: Lanes) -> tuple[Lanes, Lanes]:
    """f(z) and its slope f′(z)."""
    if activation == c.TANH:
        a = tanh(z)
        slope = (1.0 - a) * (1.0 + a)
    elif activation == c.SIGMOID:
        a = 1.0 / (1.0 + exp(-z))
        slope = a * (1.0 - a)
    elif activation == c.RELU:
        a = where(z < 0.0, 0.0, z)
        slope = where(z > 0.0, 1.0, 0.0)
    elif activation == c.LEAKY_RELU:
        slope = where(z > 0.0, 1.0, c.LEAK)
        a = slope * z
    elif activation == c.GELU:
        share_below = 0.5 * math.erfc(-z / math.sqrt(2.0))
        a = z * share_below
        slope = share_below + z * exp(-0.5 * z * z) / math.sqrt(2.0 * math.pi)
    elif activation == c.SINE:
        a = math.sin(z)
        slope = math.cos(z)
    else:
        a = z
        slope = 1.0
    return a, slope


@compiled
def softmax(layer: Layer, row: int) -> None:
    """y_k = exp(z_k) / Σ exp(z). Taking the largest z off first changes nothing but overflow."""
    largest = layer.z[row, 0]
    for node in range(1, layer.nodes):
        largest = max(largest, layer.z[row, node])
    powers: Lanes = 0.0
    for k in groups(layer.nodes):
        layer.a[row, k] = exp(layer.z[row, k] - largest)
        powers += layer.a[row, k]
    for k in groups(layer.nodes):
        y = layer.a[row, k] / total(powers, layer.nodes)
        layer.a[row, k] = y
        layer.slope[row, k] = y * (1.0 - y)


# ── Error ─────────────────────────────────────────────────────────────────────────────────────────


@compiled
def error(output: Layer, row: int, loss: int) -> float:
    """E for one row. Cross-entropy works from z, because ln y is lost once y rounds to 0 or 1."""
    z, y, t = output.z, output.a, output.blame
    e = 0.0
    if loss != c.CROSS_ENTROPY:
        for k in range(output.nodes):
            miss = t[row, k] - y[row, k]
            e += 0.5 * miss * miss
    elif output.activation == c.SOFTMAX:
        best = 0
        for k in range(output.nodes):
            if z[row, k] > z[row, best]:
                best = k
        others = 0.0
        for k in range(output.nodes):
            if k != best:
                others += y[row, k]
        best_surprise = math.log1p(others / y[row, best])  # −ln y of the largest output
        for k in range(output.nodes):
            e += t[row, k] * (z[row, best] - z[row, k] + best_surprise)
    else:
        for k in range(output.nodes):
            e += max(z[row, k], 0.0) - t[row, k] * z[row, k] + math.log1p(math.exp(-abs(z[row, k])))
    return e


# ── Backward ──────────────────────────────────────────────────────────────────────────────────────


@compiled
def output_deltas(output: Layer, rows: int, loss: int) -> None:
    y, t, delta = output.a, output.blame, output.delta
    # Softmax ties the outputs together, so an exact δ needs a sum over all of them.
    tied = output.activation == c.SOFTMAX
    for row in range(rows):
        terms: Lanes = 0.0
        if loss == c.CROSS_ENTROPY and tied:
            for k in groups(output.nodes):
                terms += t[row, k]
            for k in groups(output.nodes):
                delta[row, k] = t[row, k] - y[row, k] * total(terms, output.nodes)
        elif loss == c.CROSS_ENTROPY:
            for k in groups(output.nodes):
                delta[row, k] = t[row, k] - y[row, k]
        elif loss == c.SQUARED and tied:
            for k in groups(output.nodes):
                terms += y[row, k] * (t[row, k] - y[row, k])
            for k in groups(output.nodes):
                delta[row, k] = y[row, k] * (t[row, k] - y[row, k] - total(terms, output.nodes))
        else:  # Exact for separate outputs. Under softmax it is `squared-diagonal`.
            for k in groups(output.nodes):
                delta[row, k] = output.slope[row, k] * (t[row, k] - y[row, k])


@compiled
def hidden_deltas(layer: Layer, following: Layer, rows: int) -> None:
    """A node is blamed for each δ that it fed, in proportion to the weight it fed it through."""
    for row in range(rows):
        for j in range(layer.nodes):
            terms: Lanes = 0.0
            for k in groups(following.nodes):
                terms += following.delta[row, k] * following.w[j, k]
            blame = total(terms, following.nodes)
            layer.blame[row, j] = blame
            layer.delta[row, j] = layer.slope[row, j] * blame


# ── Update ────────────────────────────────────────────────────────────────────────────────────────


@compiled
def update(layer: Layer, rows: int, rule: Rule, count: int, keep: bool) -> None:
    """Moves every weight and bias of a layer. With `keep`, it also notes each g and change."""
    bias = layer.sources
    if rows > 1:  # Σ a_i·δ_j over the batch, for all weights at once
        multiply(layer.g, transposed(layer.incoming), layer.delta, bias + 1, rows, layer.nodes)
    share = 1.0 / rows
    penalising = rule.l1 != 0.0 or rule.l2 != 0.0
    warm_up = adam_warm_up(rule, count)
    for i in range(bias + 1):
        a = layer.incoming[0, i]
        for j in groups(layer.nodes):
            w = layer.w[i, j]
            g = layer.g[i, j] * share if rows > 1 else a * layer.delta[0, j]
            if keep:
                layer.g[i, j] = g
            if penalising and i != bias:
                g -= rule.l2 * w + where(w > 0.0, rule.l1, where(w < 0.0, -rule.l1, 0.0))
            change, v = step(layer, i, j, g, rule, warm_up)
            if rule.any_frozen:
                change = where(layer.free[i, j] > 0.0, change, 0.0)
                v = where(layer.free[i, j] > 0.0, v, 0.0)
            layer.v[i, j] = v
            layer.w[i, j] = w + change
            if keep:
                layer.penalised[i, j] = g
                layer.change[i, j] = change
    if rule.optimizer == c.CLIPPED:
        layer.mean_step[0, 0] = clip_and_move(layer, 0, bias, keep)
        layer.mean_step[0, 1] = clip_and_move(layer, bias, bias + 1, keep)


@compiled
def step(
    layer: Layer, i: int, j: int, g: Lanes, rule: Rule, warm_up: tuple[float, float]
) -> tuple[Lanes, Lanes]:
    """The change to a weight, and the v that the rule remembers for next time."""
    rate, momentum, v = rule.rate, rule.momentum, layer.v[i, j]
    if rule.optimizer == c.MOMENTUM:
        v = momentum * v + rate * g
        change = v
    elif rule.optimizer == c.PREVIOUS_DELTA:  # v holds no momentum, so nothing builds up
        change = rate * g + momentum * v
        v = rate * g
    elif rule.optimizer == c.NESTEROV:
        v = momentum * v + rate * g
        change = momentum * v + rate * g
    elif rule.optimizer == c.CLIPPED:  # it moves later, once the whole layer's v is known
        v = momentum * (v + rate * g)
        change = 0.0
    elif rule.optimizer == c.ADAM:
        v = momentum * v + (1.0 - momentum) * g
        s = c.ADAM_DECAY * layer.s[i, j] + (1.0 - c.ADAM_DECAY) * g * g
        change = rate * (v * warm_up[0]) / (math.sqrt(s * warm_up[1]) + c.EPSILON)
        layer.s[i, j] = s
    else:
        s = c.RMSPROP_DECAY * layer.s[i, j] + (1.0 - c.RMSPROP_DECAY) * g * g
        v = momentum * v + g / (math.sqrt(s) + c.EPSILON)
        change = rate * v
        layer.s[i, j] = s
    return change, v


@compiled
def adam_warm_up(rule: Rule, count: int) -> tuple[float, float]:
    """Adam's averages v and s start at 0. These factors make up for that in the early updates."""
    if rule.optimizer != c.ADAM:
        return 1.0, 1.0
    return 1.0 / faded(rule.momentum, count), 1.0 / faded(c.ADAM_DECAY, count)


@compiled
def faded(decay: float, count: int) -> float:
    """1 − decay^count. Not through `pow`, which the compiler would call for every rule."""
    return -math.expm1(count * math.log1p(decay - 1.0))


@compiled
def clip_and_move(layer: Layer, first: int, stop: int, keep: bool) -> float:
    """Shrinks some sources' v until the mean of |v| is within the clip, then adds it to w."""
    sizes: Lanes = 0.0
    for i in range(first, stop):
        for j in groups(layer.nodes):
            sizes += abs(layer.v[i, j])
    mean: float = total(sizes, layer.nodes) / ((stop - first) * layer.nodes)
    shrink = c.CLIP / mean if mean > c.CLIP else 1.0
    for i in range(first, stop):
        for j in groups(layer.nodes):
            v = layer.v[i, j] * shrink
            layer.v[i, j] = v
            layer.w[i, j] += v
            if keep:
                layer.change[i, j] = v
    return mean
