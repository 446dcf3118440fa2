printWidth: 120
