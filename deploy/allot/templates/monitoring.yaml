{{- if .Values.monitoring.serviceMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "allot.selector" . | nindent 6 }}
  endpoints:
    - {port: http, path: /actuator/prometheus, interval: 15s}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
    {{- with .Values.monitoring.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  {{- $url := .Values.publicUrl | default "http://localhost:8080" | trimSuffix "/" }}
  {{- .Files.Get "alerts.yml" | replace "http://localhost:8080" $url | fromYaml | toYaml | nindent 2 }}
{{- end }}
