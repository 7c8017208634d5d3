"""Runs axe-core on what a browser shows."""

from functools import cache

from tests.support.environment import given_path

# The browser's debugger evaluates this, so the page's content security policy stays as it is.
_RUN = """async () => {
    const ending = document.getAnimations().filter(each => each.effect.getComputedTiming().endTime < 5000);
    ending.forEach(each => each.finish());  // Text that is fading in has no contrast yet.
    const rules = {region: {enabled: false}};  // Slow, and never more than moderate.
    const options = {rules, resultTypes: ["violations"], iframes: false, preload: false};
    return (await axe.run(document, options)).violations;
}"""


@cache
def axe_source():
    return given_path("COMPTOIR_TEST_AXE", "axe-core").read_text(encoding="utf-8")


def violations(page_or_frame):
    """The serious and critical ones, in words. A page's frames are not entered: pass each in turn."""
    page_or_frame.evaluate(f"() => {{ if (!window.axe) {{ {axe_source()}\n }} }}")
    return [
        _describe(rule, page_or_frame.url)
        for rule in page_or_frame.evaluate(_RUN)
        if rule["impact"] in ("serious", "critical")
    ]


def assert_accessible(page_or_frame):
    found = violations(page_or_frame)
    assert not found, "\n".join(found)


def _describe(rule, url):
    lines = [f"{url}: {rule['id']} ({rule['impact']}, {len(rule['nodes'])} found). {rule['help']}"]
    for node in rule["nodes"][:3]:
        lines += [
            f"  {node['target'][0]}  {node['html'][:160]}",
            f"    {' '.join(node['failureSummary'].split())}",
        ]
    return "\n".join(lines)
