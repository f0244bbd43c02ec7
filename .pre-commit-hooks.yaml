- id: hardrail-secrets
  name: hardrail secrets
  description: Blocks a commit that holds a secret.
  entry: hardrail secrets
  language: python
  types: [text]
