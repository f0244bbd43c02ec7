repos:
  - repo: local
    hooks:
      - id: hardrail-secrets
        name: hardrail secrets
        entry: cargo run --quiet --release -- secrets
        language: system
        types: [text]
