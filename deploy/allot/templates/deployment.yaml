{{- $store := include "allot.store" . }}
{{- if and (eq $store "memory") (gt (int .Values.replicas) 1) }}
{{- fail "More than one replica needs Redis, or each would keep its own history and give a fleet's items a second owner. Set redis.host." }}
{{- end }}
{{- $running := lookup "apps/v1" "Deployment" .Release.Namespace (include "allot.name" .) }}
{{- $which := pick .Values.redis "host" "port" "url" "database" "sentinel" "cluster" | toJson | sha256sum | trunc 12 | printf "%s-%s" $store }}
{{- $rolls := and (eq $store "redis") (eq (dig "metadata" "annotations" "allot.dev/store" $which $running) $which) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
  annotations:
    allot.dev/store: {{ $which }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if $rolls }}
  # A new replica reads each cluster a few times, and joins the steered groups, before an old one stops.
  minReadySeconds: 30
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  {{- else }}
  # Two processes that share no Redis must never run side by side.
  strategy:
    type: Recreate
  {{- end }}
  selector:
    matchLabels:
      {{- include "allot.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "allot.selector" . | nindent 8 }}
      annotations:
        allot.dev/settings: {{ include "allot.settings" . | sha256sum }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "allot.selector" . | nindent 14 }}
      containers:
        - name: allot
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          env:
            - name: SPRING_CONFIG_IMPORT
              value: file:/settings/application.yaml{{ if .Values.secret }},configtree:/secrets/{{ end }}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
          {{- if eq $store "redis" }}
          lifecycle:
            # It serves until the Service has stopped sending it calls.
            preStop:
              exec: {command: [sleep, "5"]}
          {{- end }}
          resources:
            requests: {cpu: {{ .Values.cpu | quote }}, memory: {{ .Values.memory | quote }}}
            limits: {memory: {{ .Values.memory | quote }}}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: settings, mountPath: /settings, readOnly: true}
            {{- if .Values.secret }}
            - {name: secrets, mountPath: /secrets, readOnly: true}
            {{- end }}
            {{- if .Values.loginJars }}
            - {name: login-jars, mountPath: /app/extra, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
        - {name: settings, configMap: {name: {{ include "allot.name" . }}}}
        {{- with .Values.secret }}
        - {name: secrets, secret: {secretName: {{ quote . }}}}
        {{- end }}
        {{- with .Values.loginJars }}
        - {{ merge (dict "name" "login-jars") . | toJson }}
        {{- end }}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "allot.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "allot.selector" . | nindent 6 }}
{{- end }}
