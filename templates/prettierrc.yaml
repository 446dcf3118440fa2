# Keeps Prettier from rewriting entries. It would take `__tests__` or a regular
# expression for emphasis, and change what an entry says.
requirePragma: true
