"""The wheel is whole, and does the main job away from the checkout."""

import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.support.environment import ROOT
from tests.support.pages import PHONE, open_admin
from tests.support.product import Product

PLACES = {"assistant": "assistant", "orders": "orders", "templates": "assistant/templates"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


@pytest.fixture
def installed(wheel, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    options = ["--quiet", "--no-index", "--no-deps", "--no-compile", "--ignore-installed"]
    subprocess.run([*pip, "install", *options, wheel], check=True)
    # It borrows our libraries. Python does not read the .pth files among them, which lead to the checkout.
    [packages] = home.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    with closing(Product(tmp_path)) as product:
        product.command, product.options = [str(home / "bin" / "comptoir")], {"cwd": tmp_path}
        product.environment.pop("PYTHONPATH", None)
        yield product


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(wheel):
    wanted = {
        f"{place}/{path.relative_to(ROOT / folder)}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and path.name != ".DS_Store"
    }
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}

    assert {".py", ".html", ".css", ".js", ".mo", ".md", ".yaml"} <= {Path(name).suffix for name in wanted}
    assert held == wanted


def test_the_installed_demo_gives_a_voucher_in_french_from_its_own_files(wheel, installed, new_page):
    assert installed.run("--version").stdout.strip() == wheel.name.split("-")[1]
    url, page, missed = installed.serve("--demo").url, new_page(locale="fr", **PHONE), []
    page.on(
        "response",
        lambda answer: "/static/" in answer.url and answer.status >= 400 and missed.append(answer.url),
    )
    page.goto(url)
    page.get_by_role("button", name="le vase est cassé").click()
    expect(page.locator("#log")).to_contain_text("conseils généraux")  # A skill that it ships.
    page.locator(".request").get_by_role("button", name="Remboursement").click()
    expect(page.locator(".request code")).to_contain_text("RET-")
    voucher = page.request.get(f"{url}/vouchers/{page.locator('.request code').inner_text()}.pdf")
    assert voucher.body().startswith(b"%PDF")
    # Django's admin has templates of the same names as ours, and must not win.
    expect(open_admin(page, url, "agent").locator("h1").last).to_have_text("Aujourd’hui")
    assert missed == []

    python = Path(installed.command[0]).with_name("python")
    code = "import assistant, orders; print(*assistant.__path__, *orders.__path__, sep='\\n')"
    found = subprocess.check_output(
        [python, "-c", code], env=installed.environment, text=True, **installed.options
    )
    assert [Path(line).is_relative_to(installed.folder) for line in found.splitlines()] == [True, True]
