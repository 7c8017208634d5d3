from tests.support.customers import RemoteChat


def test_a_backup_of_a_running_embedded_shop_restores(embedded, tmp_path):
    del embedded.environment["COMPTOIR_AUDIT_KEY"]
    assert "no embedded shop" in embedded.run("backup", tmp_path / "backup", check=False).stderr
    embedded.load_invented_shop()
    web = embedded.serve()
    chat = RemoteChat(web.url, "alex@example.com")
    before = chat.say("The vase in order 2042 is broken.")

    embedded.run("backup", tmp_path / "backup")
    chat.say("After the backup")
    assert "new folder" in embedded.run("backup", tmp_path / "backup", check=False).stderr
    web.stop()
    embedded.environment["COMPTOIR_DATA_DIR"] = str(tmp_path / "backup")
    chat.url = embedded.serve().url

    assert chat.read() == before
    assert chat.confirm(before["requests"][0]).json()["state"] == "completed"
    embedded.run("audit", "verify")
