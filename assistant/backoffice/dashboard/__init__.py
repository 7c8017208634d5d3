"""The dashboard's pages: the charts, the conversations that failed, and the what-if."""
