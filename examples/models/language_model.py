"""A language model in the arena. It needs PyTorch and transformers, and downloads the model.

python examples/models/language_model.py [GAME] [--model NAME] [--free]
"""

from typing import Annotated, Any

import torch
import typer
from transformers import AutoModelForCausalLM, AutoTokenizer

import cardagents
import cardenvs


class LanguageModel:
    """It reads the table as text, and writes the name of a move."""

    def __init__(self, name: str, is_free: bool) -> None:
        self.name, self.is_free = name, is_free
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    def act_batch(self, turn: cardenvs.Turn) -> list[str]:
        names = turn.game.action_names
        return [
            self.answer(turn.text(index), [names[action] for action in mask.nonzero()[0]])
            for index, mask in enumerate(turn.action_mask)
        ]

    def answer(self, view: str, legal: list[str]) -> str:
        question = f"You are playing a card game.\n\n{view}\n\nAnswer with one legal move alone."
        if self.tokenizer.chat_template:
            chat = [{"role": "user", "content": question}]
            text = self.tokenizer.apply_chat_template(
                chat, add_generation_prompt=True, tokenize=False
            )
        else:
            text = f"{question}\nMove:\n"
        prompt = self.tokenizer(text, add_special_tokens=False, return_tensors="pt")
        start, end = prompt["input_ids"].shape[1], self.tokenizer.eos_token_id
        moves = [[*self.tokenizer.encode(name, add_special_tokens=False), end] for name in legal]

        def towards_a_legal_move(row: int, tokens: Any) -> list[int]:
            said = tokens[start:].tolist()
            return [move[len(said)] for move in moves if move[: len(said)] == said]

        tokens = self.model.generate(
            **prompt,
            do_sample=False,
            eos_token_id=end,
            pad_token_id=end,
            max_new_tokens=max(map(len, moves)) + 8,
            prefix_allowed_tokens_fn=None if self.is_free else towards_a_legal_move,
        )
        return str(self.tokenizer.decode(tokens[0, start:], skip_special_tokens=True)).strip()


def main(
    name: Annotated[str, typer.Argument()] = "leduc",
    model: Annotated[
        str, typer.Option(help="A language model on Hugging Face, or its folder.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    deals: int = 50,
    free: Annotated[bool, typer.Option(help="Let it write anything, and forfeit.")] = False,
) -> cardagents.ArenaResult:
    game, agent = cardenvs.load(name, rounds=1), LanguageModel(model, free)
    result = cardagents.arena(
        game, agent, "random", deals, illegal="forfeit", skip_forced=True, progress=True
    )
    print(result)
    return result


if __name__ == "__main__":
    typer.run(main)
