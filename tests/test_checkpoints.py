"""`hf:` on the checkpoints that researchers have, in miniature."""

import gc
import json
import re
import shlex
import shutil
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import vsagents
from servers import answer_batch, completion, serve
from vsagents import ModelError, Request, cli
from vsagents.log.contents import path_digest
from vsagents.models.chat import conversation, image_part
from vsagents.policies.loading import load_agent

pytestmark = pytest.mark.heavy
END = "<|endoftext|>"
PICTURE = Request(conversation("Rules.", image_part(np.zeros((48, 64, 3), np.uint8)), "Move."))


@pytest.fixture
def tiny():
    import checkpoints_support

    return checkpoints_support


def move(folder, options=""):
    """The reply to a first move of Kuhn poker, and what is read from it."""
    match = vsagents.Match("kuhn_poker", observe="text", retries=0)
    (seat,) = match.to_move
    reply = load_agent(f"hf:{folder},{options or 'max_tokens=9'}").model.complete(match.request(seat))
    read = match.submit({seat: reply})[seat]
    return reply, read.fault or match.seat(seat).action_names[read.action]


def run(folder, out, episodes=1):
    return vsagents.evaluate(f"hf:{folder},max_tokens=4,observe=text", "kuhn_poker", out, episodes=episodes)


def test_new_weights_in_a_folder_are_scored_but_resume_no_run(tiny, tmp_path):
    folder = tiny.saying(tmp_path / "model", "BET", END, also=["PASS"])
    assert move(folder)[1] == "BET" and run(folder, tmp_path / "run")["complete"]
    assert run(folder, tmp_path / "run", 2)["complete"]
    tiny.saying(folder, "PASS", END, also=["BET"])
    assert move(folder)[1] == "PASS"
    with pytest.raises(ValueError, match="has changed"):
        run(folder, tmp_path / "run", 3)


def test_nor_do_they_resume_a_run_of_the_first_release(tiny, tmp_path):
    folder, manifest = tiny.saying(tmp_path / "model", "BET", END, also=["PASS"]), tmp_path / "run/run.json"
    run(folder, tmp_path / "run")
    earlier = json.loads(manifest.read_text())
    earlier["inputs"]["agent"]["files"] = {str(folder): path_digest(str(folder))}
    manifest.write_text(json.dumps(earlier))
    assert run(folder, tmp_path / "run", 2)["complete"]
    manifest.write_text(json.dumps(earlier))
    tiny.saying(folder, "PASS", END, also=["BET"])
    with pytest.raises(ValueError, match="has changed"):
        run(folder, tmp_path / "run", 3)


def test_the_manual_s_commands_give_one_score_in_all_three_ways(tiny, tmp_path, monkeypatch):
    """A stand-in answers for vLLM, with what the checkpoint says."""
    page = (Path(__file__).parents[1] / "docs/checkpoints.md").read_text(encoding="utf-8").replace("\\\n", "")
    monkeypatch.chdir(tmp_path)
    tiny.saying("tuned", "BET", END)
    small = ["--games", "kuhn_poker", "--samples", "6"]
    with serve(lambda _: completion("BET")) as server:
        for line in re.findall(r"(?m)^(?:vsenvs|vllm run-batch) .*", page):
            program, *command = shlex.split(line.replace("http://localhost:8000/v1", server.url))
            if program == "vsenvs":
                assert cli.run([*command, *small]) == 0, line
                continue
            requests = map(json.loads, Path("requests.jsonl").read_text().splitlines())
            replies = answer_batch(requests, lambda _: completion("BET"))
            Path("replies.jsonl").write_text("\n".join(map(json.dumps, replies)))
    rows = [
        vsagents.load_results(f"runs/{way}")["moves"]["games"]["kuhn_poker"] for way in ("tuned", "served", "filed")
    ]
    assert len({row["score"] for row in rows}) == 1 and rows[0]["score"] is not None
    assert len(server.bodies) == 6 and not Path("requests.jsonl").exists()


def test_weights_that_are_copied_over_in_mid_run_do_not_reach_it(tiny, tmp_path):
    folder = tiny.saying(tmp_path / "model", "BET", END, also=["PASS"])
    loaded, waiting = (load_agent(f"hf:{folder}").model for _ in range(2))
    request = Request(conversation("", "Move."))
    assert loaded.complete(request).text == "BET"
    waiting.check_ready()
    later = tiny.saying(tmp_path / "later", "PASS", END, also=["BET"])
    shutil.copyfile(later / "model.safetensors", folder / "model.safetensors")
    assert loaded.complete(request).text == "BET" and move(folder)[1] == "PASS"
    with pytest.raises(ModelError, match="changed while"):
        waiting.complete(request)


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        (["[THINK]"], ["[/THINK]"]),
        (["<think>"], ["</think>"]),
        (["<|channel>", "thought\n"], ["<channel|>"]),
        (["<|START_THINKING|>"], ["<|END_THINKING|>"]),
    ],
)
def test_a_thought_between_special_tokens_is_not_played(begin, end, tiny, tmp_path):
    words = [*begin, '{"action":"BET"}. No.', *end, "PASS", END]
    folder = tiny.saying(tmp_path, *words, special=[begin[0], end[0]])
    assert move(folder)[1] == "PASS"
    assert move(folder, f"max_tokens={len(begin) + 1}")[1] == "cut_off"


def test_other_special_tokens_are_left_out(tiny, tmp_path):
    assert move(tiny.saying(tmp_path, "<|extra|>", "BET", END, special=["<|extra|>"]))[0].text == "BET"


def test_a_thought_that_the_template_opens(tiny, tmp_path):
    template = tiny.TEMPLATE.replace("assistant:", "assistant<think>{{ '</think>' if thinking is false }}:")
    folder = tiny.saying(tmp_path, '{"action":"BET"}', "</think>", "PASS", END, template=template)
    assert move(folder)[1] == "PASS"
    assert move(folder, "max_tokens=1")[1] == "cut_off"
    assert move(folder, 'max_tokens=1,template_args={"thinking": false}')[1] == "BET"
    assert move(tiny.saying(tmp_path / "unclosed", '{"action":"BET"}', END, template=template))[1] == "cut_off"
    with pytest.raises(ModelError, match="no use for 'think_hard'"):
        move(folder, 'template_args={"think_hard": false}')


def test_the_forced_answer_counts_though_the_limit_cut_a_thought_off(tiny, tmp_path):
    folder = tiny.saying(tmp_path, "<think>", "Well", " then", "</think>", END)
    match = vsagents.Match("kuhn_poker", observe="text", prompt="cot", constrain=True)
    (seat,) = match.to_move
    reply = load_agent(f"hf:{folder},max_tokens=2").model.complete(match.request(seat))
    assert reply.reasoning == "<think>Well" and match.submit({seat: reply})[seat].action is not None


def test_a_chat_template_that_refuses_a_system_message_is_named(tiny, tmp_path):
    template = "{{ raise_exception('Prompting with images is incompatible with system messages.') }}"
    with pytest.raises(ModelError, match="system=false"):
        move(tiny.saying(tmp_path, END, template=template))


@pytest.mark.parametrize("end", [END, "<|im_end|>"])
def test_a_reply_ends_at_the_base_s_token_or_the_chat_s(end, tiny, tmp_path):
    reply, read = move(tiny.saying(tmp_path, "BET", end, " or maybe not"))
    assert (reply.text, reply.finish, reply.output_tokens, read) == ("BET", "stop", 2, "BET")


def adapted(tiny, base, folder):
    """A LoRA adapter that makes a model that bets pass."""
    import peft
    import transformers

    words = transformers.AutoTokenizer.from_pretrained(tiny.saying(base, "BET", END, also=["PASS"]))
    network = transformers.AutoModelForCausalLM.from_pretrained(base)
    network = peft.get_peft_model(network, peft.LoraConfig(r=2, target_modules=["lm_head"]))
    head = network.base_model.model.lm_head
    down, up = head.lora_A["default"].weight.data.zero_(), head.lora_B["default"].weight.data
    colon, passing, end = words.convert_tokens_to_ids([":", "PASS", END])
    down[0, colon] = up[passing, 0] = down[1, passing] = up[end, 1] = 1
    network.save_pretrained(folder, save_embedding_layers=False)
    return folder


@pytest.mark.parametrize("place", ["adapter", "base"])
def test_an_adapter_is_applied_or_refused_but_never_passed_over(place, tiny, tmp_path, monkeypatch):
    folder = adapted(tiny, tmp_path / "base", tmp_path / place)
    with monkeypatch.context() as patch, pytest.raises(ImportError, match=r"pip install '\.\[local\]'"):
        patch.setitem(sys.modules, "peft", None)
        move(folder)
    assert move(folder)[1] == "PASS"
    settings = folder / "adapter_config.json"
    settings.write_text(settings.read_text().replace("lm_head", "q_proj"))
    with pytest.raises(ModelError, match=r"lack .*q_proj"):
        move(folder)


def test_an_adapter_is_never_applied_twice(tiny, tmp_path):
    folder = adapted(tiny, tmp_path / "base", tmp_path / "adapter")
    shutil.copytree(tmp_path / "base", folder, dirs_exist_ok=True)
    assert move(folder)[1] == "PASS"
    tiny.saying(folder, "PASS", END, also=["BET"])
    with pytest.raises(ModelError, match="merged into"):
        move(folder)


@pytest.mark.parametrize(
    "options",
    [{"use_dora": True}, {"use_rslora": True, "modules_to_save": ["lm_head"]}, {"target_modules": "all-linear"}],
)
def test_an_adapter_replies_as_its_merged_weights_do(options, tiny, tmp_path):
    import peft
    import torch
    import transformers

    network = transformers.AutoModelForCausalLM.from_pretrained(tiny.babbling(tmp_path / "base"))
    network = peft.get_peft_model(network, peft.LoraConfig(**{"target_modules": ["v_proj"]} | options))
    for weights in network.parameters():
        weights.data += weights.requires_grad * torch.randn_like(weights) / 4
    tiny.saved(tmp_path / "adapter", network)
    tiny.saved(tmp_path / "merged", network.merge_and_unload(), tiny.tokenizer())
    base, adapter, merged = (move(tmp_path / name)[0].text for name in ("base", "adapter", "merged"))
    assert base != adapter == merged


def test_an_adapter_keeps_its_own_template_and_tokens(tiny, tmp_path):
    folder = adapted(tiny, tmp_path / "base", tmp_path / "adapter")
    (folder / "chat_template.jinja").write_text(own := "Own. " + tiny.TEMPLATE)
    assert vsagents.hf_processor(folder).chat_template == own
    shutil.rmtree(tmp_path / "base")
    words = vsagents.hf_processor(tiny.saved(tmp_path / "base", *tiny.seeing("llava"))).tokenizer
    words.add_tokens(["<move>"])
    words.chat_template = own
    processor = vsagents.hf_processor(tiny.saved(folder, words))
    assert processor.chat_template == own and len(processor(text="<move>")["input_ids"][0]) == 1


def test_stale_weights_are_not_scored(tiny, tmp_path):
    folder = tiny.saying(tmp_path / "model", "BET", END, also=["PASS"])
    model = load_agent(f"hf:{folder}").model
    for word, other in (("BET", "PASS"), ("PASS", "BET")):
        tiny.saying(folder, word, END, also=[other])
        model.check_ready()
        assert model.complete(Request(conversation("", "Move."))).text == word
    (folder / "model.safetensors.index.json").write_text("{}")
    with pytest.raises(ModelError, match="in shards"):
        move(folder)


def test_an_adapter_s_run_is_bound_to_its_base(tiny, tmp_path):
    folder = adapted(tiny, tmp_path / "base", tmp_path / "adapter")
    run(folder, tmp_path / "run")
    tiny.saying(tmp_path / "base", "PASS", END, also=["BET"])
    with pytest.raises(ValueError, match=r"base.* has changed"):
        run(folder, tmp_path / "run", 2)
    shutil.rmtree(tmp_path / "base")
    with pytest.raises(ModelError, match="base_model_name_or_path"):
        move(folder)


def test_an_adapter_that_was_saved_with_a_tokenizer_sees_through_its_base_s_processor(tiny, tmp_path):
    import peft

    processor, network = tiny.seeing("llava")
    network.name_or_path = str(tiny.saved(tmp_path / "base", processor, network))
    settings = peft.LoraConfig(target_modules=["q_proj", "v_proj"], init_lora_weights=False)
    words = vsagents.hf_processor(tmp_path / "base").tokenizer
    tiny.saved(tmp_path / "adapter", peft.get_peft_model(network, settings), words)
    base, tuned = (
        load_agent(f"hf:{tmp_path / name},max_tokens=9").model.complete(PICTURE) for name in ("base", "adapter")
    )
    assert tuned.input_tokens == base.input_tokens and tuned.text != base.text


def test_a_checkpoint_without_its_processor(tiny, tmp_path):
    whole = tiny.saying(tmp_path / "whole", "BET", END)
    bare = shutil.copytree(whole, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*", "chat_template*"))
    with pytest.raises(ModelError, match="processor=NAME"):
        move(bare)
    assert move(bare, f"processor={whole}")[1] == "BET"
    (whole / "chat_template.jinja").unlink()
    with pytest.raises(ModelError, match="no chat template"):
        move(whole)


def test_weights_with_a_part_missing_are_refused(tiny, tmp_path):
    settings = tiny.babbling(tmp_path) / "config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"num_hidden_layers": 3}))
    with pytest.raises(ModelError, match=r"lack .*layers\.2"):
        move(tmp_path)


OWN_CODE = """
from transformers import LlamaConfig, LlamaForCausalLM

class OwnConfig(LlamaConfig):
    model_type = "own"

class Own(LlamaForCausalLM):
    config_class = OwnConfig
"""


def test_a_model_s_own_code_runs_only_if_it_is_trusted(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("It asked on the terminal."))
    folder = tiny.saying(tmp_path / "model", "BET", END)
    (folder / "modeling_own.py").write_text(OWN_CODE)
    classes = {"AutoConfig": "modeling_own.OwnConfig", "AutoModelForCausalLM": "modeling_own.Own"}
    settings = json.loads((folder / "config.json").read_text()) | {"model_type": "own", "auto_map": classes}
    (folder / "config.json").write_text(json.dumps(settings))
    with pytest.raises(ModelError, match="add trust_remote_code=true"):
        move(folder)
    assert not list(tmp_path.glob("modules/**/modeling_own.py"))
    assert move(folder, "trust_remote_code=true")[1] == "BET"


def test_a_picture_stays_whole_or_the_model_is_refused(tiny, tmp_path, monkeypatch):
    import transformers

    processor, network = tiny.seeing("internvl")
    monkeypatch.setattr("transformers.AutoProcessor.from_pretrained", lambda *_, **__: processor)
    spec = f"hf:{tiny.saved(tmp_path, network, processor.tokenizer)},max_tokens=1"
    whole, tiled = (load_agent(spec, image_splitting=each).model.complete(PICTURE) for each in (False, True))
    text = load_agent(spec).model.complete(Request(conversation("Rules.", "Move.")))
    # Each tile is one token, between two marks.
    assert [each.input_tokens - text.input_tokens - 2 for each in (whole, tiled)] == [1, 13]
    trainer_s = vsagents.hf_processor(tmp_path)
    assert len(trainer_s(images=[np.zeros((48, 64, 3), np.uint8)], text="<IMG_CONTEXT>")["pixel_values"]) == 1
    processor.image_processor = transformers.LlavaNextImageProcessorPil()
    with pytest.raises(ModelError, match="image_splitting=true"):
        load_agent(spec).model.complete(PICTURE)


def test_a_loop_over_checkpoints_has_two_in_memory_at_most(tiny, tmp_path, monkeypatch, request):
    from vsagents.models.hf import engine

    networks, held, load = [], [], engine.load

    def watch(*arguments):
        held.append(sum(network() is not None for network in networks))
        processor, network = load(*arguments)
        networks.append(weakref.ref(network))
        return processor, network

    monkeypatch.setattr(engine, "load", watch)
    gc.disable()
    request.addfinalizer(gc.enable)
    for step in range(4):
        assert run(tiny.saying(tmp_path / f"step-{step}", "BET", END), tmp_path / f"run-{step}")["complete"]
    assert held == [0, 1, 1, 1]


def test_devices(tiny, tmp_path):
    folder = tiny.saying(tmp_path, "BET", END)
    assert move(folder, "device=auto")[1] == "BET"
    for device in ("gpu", "cuda:99"):
        with pytest.raises(ModelError, match=f"no device '{device}'"):
            move(folder, f"device={device}")


def test_a_folder_has_no_revision(tiny, tmp_path):
    with pytest.raises(ModelError, match="this is a folder"):
        move(tiny.saying(tmp_path, "BET", END), "revision=2")
