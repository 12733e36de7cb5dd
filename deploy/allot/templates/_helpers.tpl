{{- define "allot.name" -}}
{{ ternary .Release.Name (printf "%s-allot" .Release.Name) (contains "allot" .Release.Name) | trunc 63 | trimSuffix "-" }}
{{- end }}

{{- define "allot.selector" -}}
app.kubernetes.io/name: allot
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "allot.metadata" -}}
name: {{ include "allot.name" . }}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "allot.selector" . | nindent 2 }}
{{- end }}

{{- define "allot.store" -}}
{{ ternary "memory" "redis" (empty .Values.redis) }}
{{- end }}

{{- define "allot.settings" -}}
{{- if or (hasKey .Values.settings "allowed-hosts") (dig "history" "store" "" .Values.settings) }}
{{- fail "The chart sets allowed-hosts and history.store itself. Use its values allowedHosts and redis." }}
{{- end }}
{{- if or .Values.redis.password (dig "sentinel" "password" "" .Values.redis) }}
{{- fail "A password under redis would be kept in a ConfigMap. Put spring.data.redis.password in the Secret that the value secret names." }}
{{- end }}
{{- $name := include "allot.name" . }}
{{- $service := printf "%s.%s" $name .Release.Namespace }}
{{- $hosts := concat (list $name $service (printf "%s.svc" $service) (printf "%s.svc.cluster.local" $service)) .Values.allowedHosts }}
{{- with .Values.publicUrl }}{{ $hosts = append $hosts (urlParse .).host }}{{ end }}
{{- $own := dict "allowed-hosts" $hosts "history" (dict "store" (include "allot.store" .)) }}
{{- with .Values.clusters }}{{ $_ := set $own "clusters" . }}{{ end }}
{{- $all := dict "allot" (merge $own (deepCopy .Values.settings)) }}
{{- with .Values.redis }}{{ $_ := set $all "spring.data.redis" . }}{{ end }}
{{- toYaml $all }}
{{- end }}
