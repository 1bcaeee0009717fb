{{- if .Values.dask.enabled -}}
{{- $name := print (include "throng.name" .) "-dask" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "throng.labels" . | nindent 4 }}
spec:
  replicas: 1
  # Two schedulers would split the workers between them.
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "throng.selector" . | nindent 6 }}
      app.kubernetes.io/component: scheduler
  template:
    metadata:
      labels: {{- include "throng.labels" . | nindent 8 }}
        app.kubernetes.io/component: scheduler
    spec:
      {{- include "throng.podBasics" . | nindent 6 }}
      containers:
        - name: scheduler
          image: {{ quote .Values.dask.image }}
          {{- include "throng.containerBasics" . | nindent 10 }}
          command: [python3, -m, distributed.cli.dask_scheduler]
          # The NetworkPolicy below guards this port.
          args: [--host=0.0.0.0, --no-dashboard, "--dashboard-address=127.0.0.1:0"]
          ports:
            - { name: dask, containerPort: 8786 }
          readinessProbe:
            tcpSocket: { port: dask }
          resources: {{ toJson .Values.dask.resources }}
          volumeMounts:
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: scratch, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "throng.labels" . | nindent 4 }}
spec:
  selector: {{- include "throng.selector" . | nindent 4 }}
    app.kubernetes.io/component: scheduler
  ports:
    - { name: dask, port: 8786, targetPort: dask }
---
# Dask runs whatever code it is sent, and asks for no password. So only this release's pods may reach
# its ports; those of the server and the browser viewer stay open.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "throng.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "throng.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "throng.selector" . | nindent 14 }}
    - ports: [{ port: 7464 }, { port: 7465 }{{ if .Values.web.enabled }}, { port: 7466 }{{ end }}]
{{- end }}
