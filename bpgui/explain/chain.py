"""The chain rule for one weight, factor by factor along its paths to the error."""

from functools import reduce
from itertools import islice, pairwise, product
from math import prod

from bpgui.engine.network import Edge, Node
from bpgui.explain.formula import Formula, Line, Term, total
from bpgui.explain.markup import Text
from bpgui.explain.terms import ERROR, Terms, Worked, derivative

MOST_PATHS = 4


def _factors(terms: Terms, edge: Edge, path: list[Node]) -> list[Term]:
    """From the error back to the weight."""
    trace, end = terms.trace, path[-1]

    def ratio(top: Term, bottom: Term, value: float) -> Term:
        tint = bottom.tint if top.tint is None else top.tint
        return Term(derivative(top.symbol, bottom.symbol), value, tint)

    def own_slope(node: Node) -> Term:
        return ratio(terms.a(node), terms.z(node), terms.value(trace.slope, node))

    error, loss = Term(ERROR, 0), terms.settings.loss
    if loss == "cross-entropy" or (loss == "squared" and terms.settings.output == "softmax"):
        factors = [ratio(error, terms.z(end), -terms.value(trace.delta, end))]
    else:
        miss = terms.a(end).value - terms.target(end.place).value
        factors = [ratio(error, terms.a(end), miss), own_slope(end)]
    for node, fed in reversed(list(pairwise(path))):
        tint = terms.tint_for(node)
        link = terms.weight(Edge(fed.layer, node.place, fed.place), terms.light(fed, tint))
        factors += [ratio(terms.z(fed), terms.a(node), link.value), own_slope(node)]
    is_bias = terms.network.is_bias(edge)
    fed_with = 1.0 if is_bias else terms.a(Node(edge.layer - 1, edge.source)).value
    return [
        *factors,
        Term(derivative(terms.z(path[0]).symbol, terms.weight(edge).symbol), fed_with),
    ]


def _multiplied(factors: list[Term]) -> Formula:
    formulas: list[Formula] = [*factors]
    return reduce(lambda left, right: left * right, formulas)


def chain_rule(terms: Terms, edge: Edge) -> Worked:
    first, later = Node(edge.layer, edge.target), range(edge.layer + 1, terms.network.last + 1)
    count = prod(terms.network.sizes[layer] for layer in later)
    routes = product(*(range(min(terms.network.sizes[n], MOST_PATHS)) for n in later))
    paths = [
        _factors(terms, edge, [first, *map(Node, later, places)])
        for places in islice(routes, MOST_PATHS if count <= MOST_PATHS else 2)
    ]
    slope = -terms.value(terms.trace.delta, first) * paths[0][-1].value
    name = Term(derivative(ERROR, terms.weight(edge).symbol), slope)
    why = "A nudge passes from each value to the next, so the slopes multiply."
    if count == 1:
        lines = [Line(name, _multiplied(paths[0]))]
    else:
        lines = [
            Line(
                Term([Text("path", "word", str(n + 1))], prod(f.value for f in path)),
                _multiplied(path),
            )
            for n, path in enumerate(paths)
        ]
        parts = [line.term for line in lines]
        if count > len(paths):
            others = Text(f"({count - len(paths):,} more)" if count < 1e9 else "(the rest)", "word")
            parts.append(Term([others], slope - sum(line.value for line in lines)))
        lines.append(Line(name, total(parts)))
        why += " The paths add up."
    if terms.settings.loss == "squared-diagonal" and terms.settings.output == "softmax":
        why += " This rule ignores how softmax couples the outputs."
    if len(terms.trace.rows) > 1:
        why += " This is the followed row's part; the update averages the batch."
    if terms.notation == "delta":
        why += " Downhill is g = −∂E/∂w."
    title = terms.titled(
        f"Chain rule for {terms.names.weight(edge)}", terms.names.weight_alias(edge)
    )
    return Worked(title, why, lines, terms.lit)
