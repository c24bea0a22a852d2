"""PPO in self-play, with each update as one compiled JAX program. Needs the extra `jax`.

python examples/trainers/with_jax.py [GAME]
"""

from itertools import pairwise
from typing import Annotated, Any

import jax
import jax.numpy as jnp
import numpy as np
import typer
from jax.example_libraries import optimizers

import cardagents
from cardenvs.interfaces.jax import make

TABLES, STEPS, MINIBATCHES, LAMBDA = 256, 32, 8, 0.9


def new_network(key: Any, *sizes: int) -> Any:
    keys, draw = jax.random.split(key, len(sizes) - 1), jax.nn.initializers.lecun_normal()
    layers = zip(keys, pairwise(sizes), strict=True)
    return [(draw(each, shape), jnp.zeros(shape[1])) for each, shape in layers]


def apply(network: Any, values: Any) -> Any:
    for weights, bias in network[:-1]:
        values = (values @ weights + bias).clip(0)
    return values @ network[-1][0] + network[-1][1]


def policy(networks: Any, observations: Any, masks: Any) -> Any:
    return jax.nn.log_softmax(jnp.where(masks, apply(networks["actor"], observations), -1e9))


def values(networks: Any, views: Any, players: Any) -> Any:
    """For every seat. The critic counts seats from the one to act, as its view does."""
    return jax.vmap(jnp.roll)(apply(networks["critic"], views), players)


def loss(networks: Any, batch: Any) -> Any:
    observations, masks, views, players, actions, old_log_probs, advantages, returns = batch
    log_probs, rows = policy(networks, observations, masks), jnp.arange(len(actions))
    ratio, own = jnp.exp(log_probs - old_log_probs)[rows, actions], advantages[rows, players]
    own = (own - own.mean()) / (own.std() + 1e-8)
    gain = jnp.minimum(ratio * own, ratio.clip(0.8, 1.2) * own)
    entropy = -(jnp.exp(log_probs) * log_probs).sum(1)
    errors = jnp.square(values(networks, views, players) - returns).mean(1)
    return (errors - gain - 0.02 * entropy).mean()


def main(
    name: Annotated[str, typer.Argument()] = "president", updates: int = 60
) -> cardagents.ArenaResult:
    env, (begin, descend, networks_of) = make(name, autoreset=True), optimizers.adam(2e-3)

    def update(optimiser: Any, state: Any, key: Any, number: int) -> Any:
        networks = networks_of(optimiser)

        def play(state: Any, key: Any) -> Any:
            seen = state.observation, state.legal_action_mask
            log_probs, view = policy(networks, *seen), jax.vmap(env.full_view)(state)
            actions = jax.random.categorical(key, log_probs)
            after = jax.vmap(env.step)(state, actions)
            decision = *seen, view, state.current_player, actions, log_probs
            value = values(networks, view, state.current_player)
            return after, (decision, (value, after.rewards, after.terminated))

        def look_back(later: Any, step: Any) -> Any:
            value, rewards, terminated = step
            returns = rewards + later * ~terminated[:, None]
            return (1 - LAMBDA) * value + LAMBDA * returns, (returns - value, returns)

        def learn(optimiser: Any, batch: Any) -> Any:
            return descend(number, jax.grad(loss)(networks_of(optimiser), batch), optimiser), None

        state, (decisions, steps) = jax.lax.scan(play, state, jax.random.split(key, STEPS))
        last = values(networks, jax.vmap(env.full_view)(state), state.current_player)
        data = *decisions, *jax.lax.scan(look_back, last, steps, reverse=True)[1]
        order = jax.random.permutation(key, STEPS * TABLES).reshape(MINIBATCHES, -1)
        batches = [each.reshape(-1, *each.shape[2:])[order] for each in data]
        return jax.lax.scan(learn, optimiser, batches)[0], state

    game, (*first, dealing, acting) = env.game, jax.random.split(jax.random.key(0), 4)
    actor = new_network(first[0], game.observation_size, 128, game.num_actions)
    critic = new_network(first[1], game.state_size, 128, game.num_players)
    optimiser = begin({"actor": actor, "critic": critic})
    state = jax.vmap(env.init)(jax.random.split(dealing, TABLES))
    compiled_update = jax.jit(update)
    for number, key in enumerate(jax.random.split(acting, updates)):
        optimiser, state = compiled_update(optimiser, state, key, number)

    trained = jax.tree.map(np.asarray, networks_of(optimiser)["actor"])

    def agent(observations: Any, masks: Any) -> Any:  # in NumPy, as the shapes keep changing
        return np.where(masks, apply(trained, observations), -np.inf).argmax(1)

    result = cardagents.arena(game, agent, "random", deals=1000, seed=1)
    print(result)
    return result


if __name__ == "__main__":
    typer.run(main)
