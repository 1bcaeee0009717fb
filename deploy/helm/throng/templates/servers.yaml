{{- $name := include "throng.name" . -}}
# A StatefulSet ends a pod before it starts the next, so an update never waits for a second GPU.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "throng.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.servers }}
  serviceName: {{ $name }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "throng.selector" . | nindent 6 }}
      app.kubernetes.io/component: server
  template:
    metadata:
      labels: {{- include "throng.labels" . | nindent 8 }}
        app.kubernetes.io/component: server
      annotations:
        checksum/settings: {{ toJson .Values.settings | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "7465"
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "throng.podBasics" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ .Values.shutdownSeconds }}
      {{- with .Values.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      affinity: {{ toJson .Values.affinity }}
      {{- $tolerations := .Values.tolerations }}
      {{- $resources := deepCopy .Values.resources }}
      {{- if .Values.gpu.enabled }}
      {{- $tolerations = append $tolerations (dict "key" .Values.gpu.resource "operator" "Exists" "effect" "NoSchedule") }}
      {{- $resources = merge $resources (dict "limits" (dict .Values.gpu.resource 1)) }}
      {{- end }}
      tolerations: {{ toJson $tolerations }}
      containers:
        - name: server
          image: {{ quote .Values.image }}
          {{- include "throng.containerBasics" . | nindent 10 }}
          args:
            - --config=/etc/throng/settings/server.toml
            - --credentials-dir=/etc/throng/credentials
            - --data-dir=/var/lib/throng
            - --listen=0.0.0.0:7464
            - --http-listen=0.0.0.0:7465
          ports:
            - { name: grpc, containerPort: 7464 }
            - { name: http, containerPort: 7465 }
          # The kubelet's gRPC probe cannot use TLS.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: {{ div .Values.startupSeconds 5 }}
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 4
          resources: {{ toJson $resources }}
          volumeMounts:
            - { name: settings, mountPath: /etc/throng/settings, readOnly: true }
            - { name: credentials, mountPath: /etc/throng/credentials, readOnly: true }
            - { name: data, mountPath: /var/lib/throng }
            - { name: scratch, mountPath: /tmp, subPath: server }
        {{- if .Values.web.enabled }}
        - name: web
          image: {{ quote .Values.image }}
          {{- include "throng.containerBasics" . | nindent 10 }}
          command: [throng, web]
          # Browsers must give the token that this gives the server, so it grants them nothing more.
          args:
            - tls://127.0.0.1:7464
            - --tls-ca=/etc/throng/credentials/cert.pem
            - --token-file=/etc/throng/credentials/tokens
            - --listen=0.0.0.0:7466
            - --tls-cert=/etc/throng/credentials/cert.pem
            - --tls-key=/etc/throng/credentials/key.pem
            - --web-token-file=/etc/throng/credentials/tokens
          ports:
            - { name: web, containerPort: 7466 }
          # A readiness probe that failed would take the server out of its Service too.
          livenessProbe:
            httpGet: { path: /healthz, port: web, scheme: HTTPS }
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 4
          resources: {{ toJson .Values.web.resources }}
          volumeMounts:
            - { name: credentials, mountPath: /etc/throng/credentials, readOnly: true }
        {{- end }}
        {{- if .Values.dask.enabled }}
        - name: worker
          image: {{ quote .Values.dask.image }}
          {{- include "throng.containerBasics" . | nindent 10 }}
          command:
            - sh
            - -ec
            - |
              THRONG_TOKEN=$(awk 'NF && $1 !~ /^#/ && tolower($2) !~ /^view/ { print $1; exit }' \
                /etc/throng/credentials/tokens)
              export THRONG_TOKEN
              exec python3 -m distributed.cli.dask_worker "$@"
            - worker
          args:
            - tcp://{{ $name }}-dask:8786
            - --nthreads={{ .Values.dask.threads }}
            - --worker-port=8788
            - --no-nanny
            - --no-dashboard
          env:
            - { name: THRONG_SERVER, value: "tls://127.0.0.1:7464" }
            - { name: THRONG_CA, value: /etc/throng/credentials/cert.pem }
          resources: {{ toJson .Values.dask.resources }}
          volumeMounts:
            - { name: client-credentials, mountPath: /etc/throng/credentials, readOnly: true }
            - { name: scratch, mountPath: /tmp, subPath: worker }
        {{- end }}
      volumes:
        - name: settings
          configMap: { name: {{ $name }} }
        - name: credentials
          secret: { secretName: {{ include "throng.secret" . | quote }}, defaultMode: 0440 }
        {{- if .Values.dask.enabled }}
        # Workers run what they are sent, so they never see the key.
        - name: client-credentials
          secret:
            secretName: {{ include "throng.secret" . | quote }}
            defaultMode: 0440
            items: [{ key: cert.pem, path: cert.pem }, { key: tokens, path: tokens }]
        {{- end }}
        - { name: scratch, emptyDir: {} }
        {{- if not .Values.persistence.enabled }}
        - { name: data, emptyDir: {} }
        {{- end }}
  {{- if .Values.persistence.enabled }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.persistence.size }} }
  {{- end }}
