"""No container engine is needed: the compose file is resolved by Compose, and its commands run natively."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from orders.connectors.addresses import checked_url
from tests.support.customers import RemoteChat
from tests.support.environment import AUDIT_KEY, ROOT, SHOP_SECRET, program
from tests.support.own_tools import install_example
from tests.support.ports import free_port
from tests.support.production import SECRET_KEY
from tests.support.skills import write_skill
from tests.support.waiting import eventually

DOCKERFILE = (ROOT / "docker" / "Dockerfile").read_text()
LOOK_AROUND = """
import shutil
from assistant.knowledge.skills.library import current_library
from assistant.tools import REGISTRY
print("add_gift_message" in REGISTRY, "gift-wrap" in str(current_library()), bool(shutil.which("stock-mcp")))
"""


def resolve(folder, **variables):
    shutil.copytree(ROOT / "docker", folder / "docker", ignore=shutil.ignore_patterns(".env"))
    filled = (ROOT / "docker" / ".env.example").read_text() + "".join(
        f"{k}={v}\n" for k, v in variables.items()
    )
    (folder / "docker" / ".env").write_text(filled)
    command = [program("docker-compose", "2"), "config", "--format", "json"]
    return subprocess.run(
        command, cwd=folder / "docker", env={"HOME": str(folder)}, capture_output=True, text=True
    )


@pytest.fixture
def services(tmp_path):
    secrets = {"SECRET_KEY": SECRET_KEY, "COMPTOIR_SHOP_SECRET": SHOP_SECRET, "COMPTOIR_AUDIT_KEY": AUDIT_KEY}
    done = resolve(
        tmp_path, POSTGRES_PASSWORD="secret", COMPTOIR_PUBLIC_URL="http://localhost:8000", **secrets
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def test_compose_refuses_to_start_without_secrets(tmp_path):
    assert "see .env.example" in resolve(tmp_path).stderr


def test_the_services_commands_and_health_checks_run_natively(services, production):
    port = free_port()
    production.use(production.postgresql.new_database())
    native = {name: production.environment[name] for name in ("DATABASE_URL", "REDIS_URL")}
    native |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "COMPTOIR_PORT": str(port),
    }

    def environment(name):
        return services[name]["environment"] | native | {"COMPTOIR_ALIVE_FILE": str(production.folder / name)}

    def is_healthy(name):
        check = services[name]["healthcheck"]["test"][1].replace("$$", "$")
        return not subprocess.run(check, shell=True, env=environment(name), capture_output=True).returncode

    ours = [name for name, service in services.items() if "build" in service and name != "migrate"]
    assert sorted(ours) == ["background", "beat", "web", "worker"]
    assert not any(map(is_healthy, ours))

    assert production.spawn(services["migrate"]["command"], **environment("migrate")).wait() == 0
    for name in ours:
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
        production.spawn(services[name]["command"], **environment(name))
    eventually(lambda: all(map(is_healthy, ours)))
    assert not any(services[name]["depends_on"].keys() & ours for name in ours)  # None waits for a sweeper.
    eventually(lambda: httpx.get(f"http://127.0.0.1:{port}/readyz").is_success)

    conversation = RemoteChat(f"http://127.0.0.1:{port}", "ana@example.com").say("Hello")
    assert [message["role"] for message in conversation["messages"]] == ["customer", "assistant"]


def test_what_the_dockerfile_copies_makes_a_package_that_serves_its_pages(tmp_path, embedded):
    assert re.search(r"^USER (?!root)", DOCKERFILE, re.MULTILINE)
    source, installed = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    for names in re.findall(r"^COPY (?!--)(.*) \S+$", DOCKERFILE, re.MULTILINE):
        for name in names.split():
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, "--no-compile", "--target", installed, source], check=True, capture_output=True)

    embedded.command = (sys.executable, str(installed / "bin" / "comptoir"))
    embedded.environment["PYTHONPATH"] = str(installed)
    assert embedded.python("import assistant; print(assistant.__file__)").startswith(str(installed))
    url = embedded.serve("--demo").url
    assert "Démo de Comptoir" in httpx.get(url, headers={"Accept-Language": "fr"}).text
    assert httpx.get(f"{url}/static/comptoir/chat/chat.js").is_success
    assert RemoteChat(url, "alex@example.com").say("The vase is broken")["requests"]


def test_every_service_finds_the_host_and_the_shops_own_files(services, tmp_path, embedded):
    ours = [service for service in services.values() if "build" in service]
    assert all(service["extra_hosts"] == ["host.docker.internal=host-gateway"] for service in ours)
    assert checked_url("http://host.docker.internal:9000/mcp").scheme == "http"
    assert all(service["volumes"] == ours[0]["volumes"] for service in ours)

    tools = install_example(tmp_path / "docker" / "tools")
    write_skill(tmp_path / "docker" / "skills")
    (tmp_path / "docker" / "programs" / "stock-mcp").touch(0o755)
    variables = " ".join(re.findall(r"^ENV (.*)", DOCKERFILE, re.MULTILINE))
    for mount in ours[0]["volumes"]:
        source = mount["source"] if mount["type"] == "bind" else str(tmp_path / "data")
        variables = re.sub(f"(?<=[=:]){mount['target']}", source, variables)
    embedded.environment |= tools | dict(each.split("=") for each in variables.split())
    assert embedded.python(LOOK_AROUND) == "True True True"


def test_a_run_as_any_user_works_and_writes_in_the_mounted_folder_alone():
    written = re.findall(
        r"(?:^WORKDIR |\b(?:HOME|HF_HOME|COMPTOIR_DATA_DIR)=)(\S+)",
        DOCKERFILE.split("FROM")[-1],
        re.MULTILINE,
    )
    assert len(written) == 4 and all(Path(place).is_relative_to("/data") for place in written)
