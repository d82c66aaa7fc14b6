"""Teach a small language model better moves on a CPU: first by imitating best moves, and then with GRPO.

pip install '.[trl,figures]'
python examples/train_moves.py --out tuned
vsenvs eval --agent hf:tuned,constrain=true,observe=text,frames=1,history=0 --games mpe --tasks moves
"""

import argparse
from pathlib import Path

import numpy as np
import torch
import trl
from matplotlib.figure import Figure
from transformers import AutoModelForCausalLM, AutoTokenizer, get_linear_schedule_with_warmup

import vsagents

BATCH, EPOCHS = 8, 2

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--layers", type=int, default=4, help="how many of its layers are kept, for speed")
parser.add_argument("--game", default="mpe")
parser.add_argument("--imitated", type=int, default=1600, help="positions whose best move is imitated")
parser.add_argument("--tried", type=int, default=24, help="further positions, in which GRPO tries four moves each")
parser.add_argument("--out", type=Path, default=Path("tuned"))
arguments = parser.parse_args()

count = arguments.imitated
task = vsagents.trl_task(arguments.game, "moves", samples=count + arguments.tried, observe="text", frames=1, history=0)

torch.manual_seed(0)
tokenizer = AutoTokenizer.from_pretrained(arguments.model, padding_side="left")
model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype="float32", num_hidden_layers=arguments.layers)
model.get_input_embeddings().requires_grad_(False)
bfloat16 = torch.backends.cpu.get_cpu_capability() == "AVX512"

# Imitation is a plain loop, since SFTTrainer works out the logits of whole prompts, which is slow on a CPU.
batches = [batch for epoch in range(EPOCHS) for batch in task.dataset.take(count).shuffle(epoch).iter(BATCH)]
optimiser = torch.optim.AdamW(model.parameters(), 2e-3, fused=True)
schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 40, len(batches))
losses = []
for step, batch in enumerate(batches):
    # The rules are the same in every prompt and make up most of it, so most steps go without them.
    first = 0 if step % 10 == 9 or step >= 0.95 * len(batches) else 1
    chats = [prompt[first:] + reply for prompt, reply in zip(batch["prompt"], batch["completion"], strict=True)]
    inputs = tokenizer.apply_chat_template(chats, padding=True, return_tensors="pt")
    length = max(len(tokenizer.encode(reply[0]["content"])) for reply in batch["completion"]) + 2  # and the turn's end
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        logits = model(**inputs, logits_to_keep=length + 1).logits[:, :-1]
    loss = torch.nn.functional.cross_entropy(logits.float().mT, inputs["input_ids"][:, -length:])
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimiser.step()
    schedule.step()
    optimiser.zero_grad()
    losses.append(loss.item() * length)
    if len(losses) % 20 == 0:
        print(f"step {len(losses)} of {len(batches)}: loss {sum(losses[-20:]) / 20:.2f} a reply")

options = trl.GRPOConfig(
    arguments.out,
    num_train_epochs=1,
    per_device_train_batch_size=16,
    num_generations=4,
    max_completion_length=12,
    learning_rate=3e-5,
    logging_steps=1,
    use_cpu=True,
    bf16=bfloat16,
    gradient_checkpointing=False,
    save_strategy="no",
)
grpo = trl.GRPOTrainer(model, task.reward, options, train_dataset=task.dataset.skip(count), processing_class=tokenizer)
grpo.train()
grpo.save_model()
rewards = [line["reward"] for line in grpo.state.log_history if "reward" in line]

figure = Figure(figsize=(9, 3.2), dpi=100, layout="constrained")
left, right = figure.subplots(1, 2, width_ratios=(2, 1))
steps = np.arange(1, len(losses) + 1)
left.plot(steps, losses, color="lightgrey", label="each step")
left.plot(steps, [np.mean(losses[max(0, step - 20) : step]) for step in steps], label="mean of the last 20")
left.set(title="Imitation", xlabel="step", ylabel="loss of a reply", ylim=(0, 3))
left.legend(loc="lower left")
right.plot(np.arange(1, len(rewards) + 1), rewards, "o-")
right.set(title="GRPO", xlabel="step", ylabel="mean reward", ylim=(-1, 1))
figure.savefig(arguments.out / "curve.png")
