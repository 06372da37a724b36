repo:
  namespace: fvmg
  api: v2.0
