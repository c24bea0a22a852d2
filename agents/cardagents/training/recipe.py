"""The settings of PPO and its phases. They lie apart so that the command needs no PyTorch."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from cardagents.agent.kit import kit_of
from cardagents.training.settings import (
    Settings,
    check_precision,
    count,
    is_named,
    share,
    weight,
    with_defaults,
)
from cardenvs import Game

# What `Recipe.for_game` changes in any game, unless its kit says otherwise.
TUNED = {
    "features": 1,
    "precision": 16,
    "imitation": 0.02,
    "predictions": 0.05,
    "value_coef": 0.1,
    "belief_coef": 0.2,
    "tables": 1024,
    "steps": 32,
    "minibatches": 16,
    "critic_rate": 0.02,
    "entropy": 0.15,
    "entropy_decay": 0.25,
    "gae_lambda": 0.7,
}


@dataclass(frozen=True, kw_only=True)
class Recipe(Settings):
    """The hyperparameters of `train`.

    `Recipe()` has the plain defaults, and `Recipe.for_game` those that were tuned for a game. A
    decision counts only if it has two legal actions or more.

    A setting that you do not name gives way. A run that resumes takes it from its checkpoint, one
    with `minutes` tunes it to the game and the time, and a phase that cannot be had is left out.

    Attributes:
        decisions: How many decisions to learn from, over all phases and all processes.
        seed: Fixes the first weights, the deals, the sampling and a module's dropout.
        report_every: The decisions between reports. Each saves a checkpoint and runs the arena.
        arena_deals: The deals in each of those arena runs.
        snapshot_every: The reports between kept copies of the weights. With 0, none are kept.
        imitation: The share of the decisions that imitates the search, before PPO begins.
        width: The units in each hidden layer.
        depth: The number of hidden layers.
        features: With 1, a perceptron takes the `Features` of the game's kit, if it has any. With
            0 it takes the raw observation.
        precision: With 16, a perceptron multiplies in bfloat16 while it learns, if the processor
            or the GPU can. With 32 it never does.
        imitation_tables: The tables in each process during imitation, and so its batch size.
        imitation_rate: The actor's peak learning rate in imitation.
        obedience: The weight of cloning the heuristic's choice as imitation ends. It starts at 1.
        tables: The tables in each process during PPO.
        steps: The decisions at each table between PPO's updates.
        epochs: The passes over each update's data.
        minibatches: The gradient steps in each pass.
        actor_rate: The actor's peak learning rate in PPO. The rates are Muon's, and far above
            those that are usual for Adam.
        momentum: That of the actor's optimiser. Where a policy must mix, much of it lets the seats
            chase each other in circles.
        critic_rate: The critic's peak learning rate.
        entropy: The entropy bonus, beside advantages that are scaled to a mean square of 1.
        entropy_decay: The factor by which that bonus shrinks over a phase, at an even pace on a
            logarithmic scale. With 1 it stays as it is.
        clip: How far from 1 an update may move a probability's ratio.
        gae_lambda: The decay of generalised advantages.
        haste: What each decision costs its seat in PPO, as a share of the deviation of a round's
            reward. It keeps self-play from drifting into games that never end.
        playouts: The share of the decisions, between imitation and PPO, at which the actor learns
            from playing its likely actions out. That phase uses PPO's `tables`, `epochs`,
            `minibatches`, rates and bonuses, and plays one round at each table for an update.
        magnet: The weight of the KL divergence from a reference policy, which makes PPO magnetic
            mirror descent.
        magnet_rate: How far that reference moves towards the actor after each update.
        value_coef: The weight of the loss of the actor's head for the return. With 0 it has none.
        belief_coef: Likewise for its head for the hidden cards.
        predictions: The share of the decisions, after all others, at which the policy stays as it
            is, and a copy of the actor learns the heads alone. The critic learns on with it.
        past_selves: How many of the actors of the latest reports join the pool of opponents.
        pool_share: The chance that a seat goes to a member of the pool in an episode of PPO, from
            0.05 to 0.95. It is rounded to a fraction with a denominator of up to 20.

    Raises:
        ValueError: If a value is out of range.
        TypeError: If a setting is unknown, or has the wrong type.
    """

    imitation: float = share(0.1, "The share of the decisions that imitates the search first.")
    width: int = count(192, "Units in each hidden layer.", most=4096)
    depth: int = count(3, "Hidden layers.", most=8)
    features: int = count(0, "1 gives the network the game's features and symmetries.", 0, 1)
    precision: int = count(32, "16 learns in bfloat16, where the hardware has that.", 16, 32)
    imitation_tables: int = count(2048, "Tables in each process, and so in each step.")
    imitation_rate: float = share(0.05, "The actor's peak learning rate in imitation.")
    obedience: float = share(0.03, "The pull of the heuristic's choice as imitation ends.")
    tables: int = count(256, "Tables in each process during PPO.")
    steps: int = count(128, "Decisions at each table between PPO's updates.")
    epochs: int = count(1, "Passes over each update's data.")
    minibatches: int = count(8, "Gradient steps in each pass.")
    actor_rate: float = share(0.02, "The actor's peak learning rate in PPO.")
    momentum: float = share(0.9, "The actor's momentum.")
    critic_rate: float = share(0.03, "The critic's peak learning rate.")
    entropy: float = weight(0.05, "The entropy bonus, beside advantages of deviation 1.")
    entropy_decay: float = share(1.0, "The share of that bonus which is left as a phase ends.")
    clip: float = share(0.2, "How far an update may move a probability's ratio.")
    gae_lambda: float = share(0.9, "The decay of generalised advantages.")
    haste: float = share(0.0, "A cost for each decision, so that nobody learns to stall.")
    playouts: float = share(0.0, "The share that learns from the actor's own playouts.")
    magnet: float = weight(0.0, "The pull towards a reference policy.")
    magnet_rate: float = share(0.02, "How far that reference follows the actor in an update.")
    value_coef: float = weight(0.0, "The weight of a head for the return.")
    belief_coef: float = weight(0.0, "The weight of a head for the hidden cards.")
    predictions: float = share(0.0, "The last share, in which only the heads and the critic learn.")
    past_selves: int = count(0, "Actors of the latest reports in the pool.", 0, 64)
    pool_share: float = share(0.25, "The chance that a seat goes to the pool.")

    @classmethod
    def for_game(cls, game: Game, **changes: Any) -> Self:
        """Return the recipe that was tuned for a game, with its features and both heads.

        Args:
            game: The game. Only its id counts, and not its options.
            **changes: Settings to give other values.

        Returns:
            The recipe with those changes.

        Raises:
            ValueError: If a value is out of range.
            TypeError: If a setting is unknown, or has the wrong type.
        """
        return replace(with_defaults(cls(), asdict(cls(**tuned_for(game)))), **changes)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_precision(self.precision)
        has_rate = is_named(self, "magnet_rate") and self.magnet_rate != Recipe.magnet_rate
        if has_rate and not self.magnet:
            raise ValueError("magnet_rate has no effect unless magnet is above 0")
        has_heads = self.value_coef or self.belief_coef
        if self.predictions and is_named(self, "predictions") and not has_heads:
            raise ValueError("predictions trains the heads, so it needs value_coef or belief_coef")
        if not 0.05 <= self.pool_share <= 0.95:
            raise ValueError(f"pool_share must be from 0.05 to 0.95, not {self.pool_share}")


def tuned_for(game: Game) -> dict[str, Any]:
    return {**TUNED, **kit_of(game).recipe}
