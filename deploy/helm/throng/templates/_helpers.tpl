{{/* Short enough to leave room for the suffixes that Kubernetes adds. */}}
{{- define "throng.name" -}}
{{- ternary .Release.Name (print .Release.Name "-throng") (contains "throng" .Release.Name) | trunc 45 | trimSuffix "-" -}}
{{- end }}

{{- define "throng.secret" -}}
{{- .Values.credentialsSecret | default (print (include "throng.name" .) "-credentials") -}}
{{- end }}

{{- define "throng.selector" -}}
app.kubernetes.io/name: throng
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "throng.labels" -}}
{{ include "throng.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* With the next, this meets the restricted Pod Security Standard. */}}
{{- define "throng.podBasics" -}}
automountServiceAccountToken: false
# Their variables would start with THRONG_, like the settings.
enableServiceLinks: false
{{- with .Values.imagePullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "throng.containerBasics" -}}
imagePullPolicy: {{ .Values.imagePullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}
