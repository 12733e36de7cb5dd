apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
data:
  application.yaml: |
    {{- include "allot.settings" . | nindent 4 }}
