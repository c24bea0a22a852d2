"""Files that hold a policy's layers and nothing else."""

from cardagents.networks.weights import Weights, read_network, write_network


def write_weights(path, game, layers, **notes):
    write_network(path, game, Weights(layers, {}, []), **notes)


def read_weights(source, game):
    return read_network(source, game).layers
