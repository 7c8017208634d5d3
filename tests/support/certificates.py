import ssl

import trustme


class Authority:
    """A private one, which nothing trusts until it is named."""

    def __init__(self, folder):
        self._authority, self._folder, self.path = trustme.CA(), folder, folder / "authority.pem"
        self._authority.cert_pem.write_to_path(self.path)

    def issue(self, name):
        """One file, with the key and the certificate."""
        path = self._folder / f"{name}.pem"
        self._authority.issue_cert(name).private_key_and_cert_chain_pem.write_to_path(path)
        return path

    def server_context(self, name):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.issue(name))
        return context
