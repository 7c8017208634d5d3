"""What 30 skills cost in the prompt, for docs/contributors/measurements.md.

Six are the shipped ones. The other descriptions are model-written, and their bodies are stand-ins: the
search tests' English help articles, run together to sizes from 1,500 to 7,250 characters.
"""

import json
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.management import call_command
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from assistant.harness.prompts import Preamble
from assistant.harness.sizes import estimate
from assistant.knowledge.skills.library import fresh_library
from assistant.language.llm.rendering import as_json
from assistant.models import Rules
from assistant.tools import Caller
from assistant.tools.skills import load_skill
from orders.actors import SYSTEM
from tests.support.environment import ROOT
from tests.support.skills import write_skill


def main():
    tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()
    call_command("migrate", verbosity=0)
    with TemporaryDirectory() as folder:
        settings.SKILLS_DIR = Path(folder)
        _write_skills(settings.SKILLS_DIR)
        skills = sorted(fresh_library().active.values(), key=lambda skill: len(skill.body))
        caller = Caller(None, SYSTEM, Rules.current())
        bare = _sent(Preamble.under(Rules(tool_permissions={"load_skill": "off"})))
        listed = _sent(Preamble.under(caller.rules))
        loaded = as_json(load_skill.run(caller, name=skills[len(skills) // 2].name).content)
    assert len(skills) == 30 and all(skill.description in listed for skill in skills)
    inlined = "".join(f"\n\n## {skill.name}\n{skill.description}\n{skill.body}" for skill in skills)
    prompts = {
        "On demand": listed,
        "With one of median size loaded": listed + loaded,
        "Inlined": bare + inlined,
    }
    for name, count in {"GPT-2": lambda text: len(tokenizer.encode(text).ids), "Estimate": estimate}.items():
        print(name, {label: count(text) - count(bare) for label, text in prompts.items()})


def _sent(preamble):
    return preamble.system + json.dumps([vars(tool) for tool in preamble.tools], ensure_ascii=False)


def _write_skills(folder):
    files = sorted((ROOT / "tests/knowledge/help/data").glob("en_*_articles.jsonl"))
    articles = cycle(json.loads(row) for file in files for row in file.read_text().splitlines())
    for index, line in enumerate(Path(__file__).with_suffix(".txt").read_text().splitlines()):
        name, description = line.split(": ", 1)
        body, size = "", 1500 + 250 * index
        while len(body) < size:
            body += "## {title}\n\n{body}\n\n".format(**next(articles))
        write_skill(folder, name, description=description, body=body[:size])


if __name__ == "__main__":
    main()
