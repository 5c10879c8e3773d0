"""`gogi install-gensim`."""

from gogi.cli.output import print_lines


def install_gensim() -> None:
    """Download gensim into this Python environment."""
    from gogi.cache.downloads.gensim_package import link_gensim

    print_lines([f"gensim is in {link_gensim()}"])
