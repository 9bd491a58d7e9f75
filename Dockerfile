FROM python:3.12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-spa tesseract-ocr-fra fonts-liberation \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /finatlas
COPY pyproject.toml constraints.txt README.md LICENSE NOTICE ./
COPY src src
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home finatlas \
    && install -d -o finatlas /workspace
USER finatlas
ENV FINATLAS_WORKSPACE=/workspace
ENTRYPOINT ["finatlas"]
