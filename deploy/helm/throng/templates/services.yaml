{{- $name := include "throng.name" . -}}
# The StatefulSet needs this one, and Prometheus can find the servers through it.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "throng.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "throng.selector" . | nindent 4 }}
    app.kubernetes.io/component: server
  ports:
    - { name: http, port: 7465, targetPort: http }
{{- range until (int .Values.servers) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-{{ . }}
  labels: {{- include "throng.labels" $ | nindent 4 }}
  annotations: {{ toJson $.Values.service.annotations }}
spec:
  type: {{ $.Values.service.type }}
  selector:
    statefulset.kubernetes.io/pod-name: {{ $name }}-{{ . }}
  ports:
    - { name: tls, port: {{ $.Values.service.port }}, targetPort: grpc }
    {{- if $.Values.web.enabled }}
    - { name: web, port: {{ $.Values.web.port }}, targetPort: web, appProtocol: https }
    {{- end }}
{{- end }}
