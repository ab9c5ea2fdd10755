FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# .ci/run takes this line from here, and runs it outside a container.
RUN python -m venv /opt/parlour && /opt/parlour/bin/pip install --quiet --constraint requirements.txt .

# Only what was installed goes on, so a backup or a key in the checkout stays out of the image.
FROM python:3.11-slim
COPY --from=build /opt/parlour /opt/parlour
RUN useradd --system parlour && install -d -o parlour -m 700 /data
USER parlour
WORKDIR /data
VOLUME /data
ENV PATH=/opt/parlour/bin:$PATH
ENV HOST=0.0.0.0 PARLOUR_DATA_DIR=/data
EXPOSE 8000
CMD ["parlour", "serve"]
