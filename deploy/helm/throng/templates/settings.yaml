apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "throng.name" . }}
  labels: {{- include "throng.labels" . | nindent 4 }}
data:
  server.toml: |
    {{- range $name, $value := .Values.settings }}
    {{- if has (replace "_" "-" $name) (list "listen" "http-listen" "data-dir" "credentials-dir") }}
    {{- fail (printf "settings.%s is set by the chart" $name) }}
    {{- end }}
    {{ toJson $name }} = {{ toJson $value }}
    {{- end }}
