# A hosted inspector: docker build -t a2ash . && docker run -p 8080:8080 a2ash
# Arguments after the image's name go to a2ash in place of CMD.
FROM node:22-slim AS build
WORKDIR /src
COPY . .
RUN npx -y deno@2.9.6 task -q pack

FROM node:22-slim
COPY --from=build /src/dist /package
RUN npm install -g /package/*.tgz
USER node
EXPOSE 8080
ENTRYPOINT ["a2ash"]
CMD ["inspect", "--hosted"]
