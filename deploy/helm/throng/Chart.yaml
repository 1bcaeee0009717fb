apiVersion: v2
name: throng
description: Swarm simulation servers, each with its own GPU, volume and address
type: application
# scripts/update-docs writes these two.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.25.0-0"
