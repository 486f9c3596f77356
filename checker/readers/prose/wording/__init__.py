"""Judge whether the words around a formula weaken it, deny it or change its meaning."""
